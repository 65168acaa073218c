log: desks
remit: Data Feeds decides on dates and test loads, and Clinical Coding on admission types and outcomes. Hospital Liaison only passes things on. A batch is the rows of stays.csv with that value under batch.
desks: {Data Feeds: [early, dummy], Clinical Coding: [types, outcomes], Hospital Liaison: []}
say:
  early:
    - "The exporter counted from the wrong base day for {batch}: each start and end in it is {days} days before the real one."
    - "Against the ward books, every patient in {batch} really came in, and left, {days} days later than we show."
    - "A date offset was applied twice to {batch}. Add {days} days to every start and end to get the truth."
  ~early:
    - "We received {batch} {days} days later than the schedule says. The stays in it are dated correctly."
    - "The dry run of {batch} had every date {days} days early, which is why we loaded the second run instead."
    - "The cover note of {batch} is dated {days} days too early. The rows are fine."
  dummy:
    - "None of the stays in {batch} ever happened. It came off the training server, which borrows real record numbers."
    - "What we hold as {batch} is the vendor's rehearsal data and has no place in any indicator."
    - "The hospital made up every row of {batch} to test its link, and forgot to tell us."
  ~dummy:
    - "The file for {batch} had TEST in its name. The stays are real all the same."
    - "A copy of {batch} went to the training server for a rehearsal; ours is the live one."
  types:
    - "The two admission codes were mapped back to front in {batch}: read each as the other."
    - "In {batch}, the people shown as elective came through the emergency door, and those shown as emergency were booked."
    - "Whoever built {batch} wrote elective for emergency and emergency for elective, all the way down."
  ~types:
    - "The two admission codes were back to front on the cover sheet of {batch}, though not in its rows."
    - "Had the old mapping been used for {batch}, elective and emergency would have changed places. Luckily it was not."
    - "I wondered whether {batch} had elective and emergency reversed. It was just a quiet week for emergencies."
  outcomes:
    - "Whoever is shown as going home in {batch} was in fact transferred, and the other way round. Other outcomes are sound."
    - "The codes for home and transfer changed places when {batch} was converted, and were never changed back."
    - "In {batch}, read home as transfer and transfer as home. The hospital's new system numbers them the other way."
  ~outcomes:
    - "The codes for home and transfer changed places when {batch} was converted, and were put right before loading."
    - "There were so many discharges home in {batch} that I suspected transfers among them. There were none."
texts:
  proof:
    early: [the ward books, the exporter's settings, a sample of discharge letters]
    dummy: [the transfer log, the hospital's own census, the file headers]
    types: [the mapping table, a sample of admission forms, the emergency register]
    outcomes: [the conversion script, a sample of discharge letters, the ambulance bookings]
  shop_talk:
    - The new coding manuals have come, and weigh a ton. // Mine is holding the door open.
    - Hospitals keep asking when the figures come out. Say after the board has met.
    - The secure transfer site has a new certificate, so expect a prompt.
