"""De Mello, Ponti and Ferreira, on shattering coefficients. Its formulas are in `bounds`."""
