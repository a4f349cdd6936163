"""What can be measured in tracks alone: bodies, their motion, their contacts, and who may continue whom."""
