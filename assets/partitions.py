"""The dynamic partition sets. `roadflow.orchestration.partitions` keeps their keys equal to the plans."""

import dagster as dg

from roadflow.orchestration.partitions import PartitionSet

EPISODES = dg.DynamicPartitionsDefinition(name=PartitionSet.EPISODES.value)
STILLS = dg.DynamicPartitionsDefinition(name=PartitionSet.STILLS.value)
LOCATIONS = dg.DynamicPartitionsDefinition(name=PartitionSet.LOCATIONS.value)
