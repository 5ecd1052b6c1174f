"""How good a planner is: order constraints (F_C) and alignment (F_A)."""
