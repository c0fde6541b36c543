# These builders are scripts, so the example needs no account. For a real agent, compile with: --agent claude
agents:
  right: {command: node agents/right.js}
  subtly-wrong: {command: node agents/subtly-wrong.js}
  cannot-run: {command: agents/not-installed}
