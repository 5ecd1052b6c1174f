"""The search: operators, the first population and the DEAP loop."""
