"""Giving the assets the code versions of one project's graders and policies."""

from collections.abc import Mapping

import dagster as dg


def versioned(asset: dg.AssetsDefinition, versions: Mapping[str, str]) -> dg.AssetsDefinition:
    if not asset.keys:  # only checks
        return asset
    version = versions[asset.key.path[-1]]
    return asset.map_asset_specs(lambda spec: spec.replace_attributes(code_version=version))
