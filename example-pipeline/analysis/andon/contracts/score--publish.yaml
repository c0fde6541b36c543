criteria:
  - criterion: Cents are published as an amount with two decimals
    check: node test/invoice.js
