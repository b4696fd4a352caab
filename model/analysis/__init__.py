"""What the lab shows of a network and a run. Everything is computed here, and the views only draw it."""
