"""What people see of a sense: its label, its typical uses and its place on a map."""
