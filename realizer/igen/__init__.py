"""IGEN's search: the chart, interleaved with the cosine ranker."""
