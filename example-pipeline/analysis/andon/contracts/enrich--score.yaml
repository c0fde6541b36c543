edges:
  - score calls src/enrich/index.js#enrich
criteria:
  - criterion: Every parcel that is priced can be traced to a contract
    check: node test/provenance.js
