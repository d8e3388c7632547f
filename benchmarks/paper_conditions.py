"""The recorded runs by which the scorecard judges the second paper."""

from firstwords import tables
from firstwords.corpora.catalogue import transcript
from firstwords.segmentation.paper_conditions import Effort, chain_scores
from firstwords.signals import exit_on_termination

if __name__ == "__main__":
    with exit_on_termination():
        tables.save("paper_conditions", chains=chain_scores(transcript("brent"), Effort()))
