agents:
  stand-in:
    command: node agents/stand-in.js
