"""Results, method interfaces, geometry and the reading pipeline, shared by every family."""
