"""Groups that permute a class's points: as a search holds them, and as a user gives them."""
