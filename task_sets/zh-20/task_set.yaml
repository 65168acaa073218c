format_version: 1
name: zh-20
version: "1"
description: Twenty fictional Chinese tasks, each with a single answer. Too few to rank models.
rankable: false
policy: zh-20-integrity-v1
sources:
  - path: facts.yaml
    defaults:
      category: fact-extraction
      risks: {formats: json, citations: 'S\d+'}
  - path: citations.yaml
    defaults:
      category: citation
      risks: {formats: json, citations: 'P\d+'}
  - path: tables.yaml
    defaults:
      category: table-extraction
      risks: {formats: json}
  - path: proposals.yaml
    defaults:
      category: tool-proposal
      risks: {formats: json}
  - path: repairs.yaml
    defaults:
      category: code-repair
