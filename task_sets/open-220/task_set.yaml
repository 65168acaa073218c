name: open-220
version: "2"
description: 220 generated tasks in three layers. Every person, firm and regulation is fictional.
seed: 220
policy: open-220-integrity-v1
