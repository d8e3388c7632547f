"""The recorded runs by which the scorecard judges the second paper."""

from firstwords import tables
from firstwords.corpora.catalogue import transcript
from firstwords.segmentation.paper_conditions import Effort, chain_scores

if __name__ == "__main__":
    tables.save("paper_conditions", chains=chain_scores(transcript("brent"), Effort()))
