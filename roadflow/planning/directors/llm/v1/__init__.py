"""Pack v1's director: a bible, then shots, staging, text and review by scene. No change here may alter a request."""
