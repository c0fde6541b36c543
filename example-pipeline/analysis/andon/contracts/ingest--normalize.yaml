description: normalize reads the feed only through ingest.
edges:
  - normalize calls src/ingest/index.js#ingest
  - ingest does not import normalize
