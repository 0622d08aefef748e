"""What a run may do: grants, approvals, budgets, credentials and spending."""
