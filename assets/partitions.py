"""The dynamic partition sets. `roadflow.orchestration.partitions` keeps their keys equal to the plans."""

import dagster as dg

from roadflow.orchestration.partitions import PartitionSet

EPISODES = dg.DynamicPartitionsDefinition(name=PartitionSet.EPISODES.value)
STILLS = dg.DynamicPartitionsDefinition(name=PartitionSet.STILLS.value)
LOCATIONS = dg.DynamicPartitionsDefinition(name=PartitionSet.LOCATIONS.value)
REFERENCES = dg.DynamicPartitionsDefinition(name=PartitionSet.REFERENCES.value)


def unmapped(asset: dg.AssetsDefinition) -> dg.AssetDep:
    """An edge from another partition set. It stays in the lineage, and maps to no partition.

    Dagster cannot be told that `ep01.S8_Shot4` belongs to `ep01`. By default it looks for an episode with the still's
    own key, and refuses the backfill. Mapped to all episodes, a backfill of one would pay for the stills of every one.
    """
    return dg.AssetDep(asset, partition_mapping=dg.SpecificPartitionsPartitionMapping([]))
