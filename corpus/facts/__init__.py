"""One model of facts for fields, objects, list items and triples."""
