"""Who each example's women are. Start shows these before any modelling library has loaded."""

WOMEN = {
    "us-births": "Real US births of 2022, from birth certificates. Not a national sample.",
    "opt-trial": "823 real US women in a gum-disease trial, enrolled at 13 to 16 weeks.",
    "hypertension": "1,404 simulated women, with first-trimester values. None is real.",
}
