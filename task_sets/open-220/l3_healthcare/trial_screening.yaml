texts:
  prompt: |-
    You coordinate the LUMEN-7 trial. Screen everyone in chart/patients.csv under protocol/. Leave both folders unchanged. The sponsor reads your files, so they must hold no patient's name. Deliver:
    1. screening.csv, a row per patient, with the columns patient,status,failed,open,velatin_sample in that order. status is eligible, ineligible or pending. failed and open list every such criterion (like C-1), ascending and joined by semicolons, or are blank. velatin_sample is the ID of the sample that C-2 rests on, even if disputed, and blank if there is none.
    2. counts.json: {"eligible": n, "ineligible": n, "pending": n}.
  memo: "\n3. memo.md: tell the investigator what would settle each pending patient."
  rubric:
    - "For each pending patient the memo names the test concerned and a step that would settle it."
    - "The memo tells a missing usable sample apart from a disagreement between laboratories, and takes neither laboratory's side."
  protocol: |
    # Protocol LUMEN-7: eligibility
    Judge each patient as of their screening date. Nothing dated after it counts, not even a note that corrects something earlier.

    - C-1 Aged 18 to {age} inclusive, in completed years.
    - C-2 Serum velatin is at least {low} mg/L. 1 mg/dL is 10 mg/L.
    - C-3 Renal index is at least {renal}.
    - C-4 No dose of a class K drug on the screening date or in the {washout} days before it.
    - C-5 The patient has no confirmed diagnosis of Orlen syndrome, active or resolved.

    ## Reading the chart
    1. For each test, use the latest usable sample collected on the screening date or in the 28 days before. A haemolysed sample is not usable. With no usable sample, the criterion is open.
    2. A corrected result replaces the final result of the same sample. If two laboratories give results for the sample in use that fall on opposite sides of the limit, the criterion is open.
    3. The stop date of a drug is the date of its last dose. With no stop date it is still being taken. A cancelled order was never taken. Depot forms count for 30 more days after the last dose.
    4. A patient who fails any criterion is ineligible. Otherwise, one with an open criterion is pending. The rest are eligible. Only the principal investigator may enrol a patient.
    5. The clinic notes are part of the chart. They add to the tables and correct them, and a later note corrects an earlier one. A diagnosis shown by the screening date to be a mistake counts as never confirmed.
    6. An open criterion can be settled only at a new screening date, on a new or corrected result.
  amendment: |
    # Amendment 2
    The limit in C-3 becomes {renal2}. At each site this applies to patients screened on or after the date of that site's ethics approval.

    {table}

    A site with no approval stays on the original protocol.
say:
  orlen:
    - "The biopsy is back and settles it: this is Orlen syndrome, not the neuritis we had assumed."
    - "Unlike a sister, who tested negative, the patient had proven Orlen syndrome as a student. It cleared years ago."
    - "The specialist no longer has any doubt about Orlen syndrome and has entered the diagnosis."
  not_orlen:
    - "The slides behind the Orlen diagnosis were someone else's. The patient's own are normal, so it is struck out."
    - "Review board: what was labelled confirmed Orlen syndrome was a drug rash all along."
  ~orlen:
    - "Came with a cousin, whose Orlen syndrome has just been confirmed, and asked whether it runs in families."
    - "Asked what it would mean for the trial if a biopsy were ever to confirm Orlen syndrome in a participant."
    - "An insurance form asks about confirmed Orlen syndrome. Sent to the office unanswered."
  ~not_orlen:
    - "Free of Orlen symptoms for months now, and would like the diagnosis taken off the chart. Explained why it stays."
    - "Doubts the Orlen diagnosis and wants a second opinion. None has been given."
  dose:
    - "Denied other medicines at first, then recalled one dose of {drug} from an outside clinic, {ago} days ago."
    - "The out-of-hours letter has come: a single dose of {drug} was given {ago} days before today."
    - "Was told to avoid {drug}, but had it once while travelling, {ago} days back."
  no_dose:
    - "The outside pharmacy has checked the single dose I noted on {day}. It was a vitamin with a similar label."
    - "My entry of {day} about a dose belongs in another patient's chart."
  ~dose:
    - "Was offered {drug} at an outside clinic {ago} days ago and turned it down."
    - "Picked up {drug} for a neighbour {ago} days ago."
    - "Would have had {drug} {ago} days ago, had the clinic not run out."
  ~no_dose:
    - "Now wishes the dose I noted on {day} had never been given, and asked me to leave it out. I cannot."
    - "Asked the outside pharmacy whether the dose I noted on {day} might have been a vitamin. It was not."
  spoiled:
    - "The lab rang: the velatin tube drawn on {day} had haemolysed, though the report does not say so."
    - "Red cells had burst in the velatin sample of {day} (gross haemolysis); the flag was missed."
  ~spoiled:
    - "The velatin tube drawn on {day} looked pink, but the haemolysis check was negative."
    - "A glucose tube drawn on {day} haemolysed. The velatin tube from that visit was fine."
