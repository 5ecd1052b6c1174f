"""Sentences that give one subject's figures in a row: "added 9 points, four assists and a steal"."""
