"""The page of `hf-mpcn report`. Only `plots` and `page` need the `report` extra."""
