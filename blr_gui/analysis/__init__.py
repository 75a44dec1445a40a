"""From a Project to a Fit, and what can be learnt from one."""
