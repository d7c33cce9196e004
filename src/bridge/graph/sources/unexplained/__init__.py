"""Every occurrence of a name that no other source accounts for, and that nothing shows to be something else."""
