"""Many runs from one sheet."""
