"""From a hospital's file to a cohort."""
