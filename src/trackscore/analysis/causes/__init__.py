"""What each cause of error costs: the predictions are put right in some ways, and scored for real."""
