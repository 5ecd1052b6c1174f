"""From the chart's symbols to text, or to the word numbers that the fitness aligns."""
