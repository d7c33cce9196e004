"""What the verbs that make a patch share: plan it in a `Draft`, try it, and account for what is left."""
