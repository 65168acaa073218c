log: desks
remit: The Registry decides on receipt, prices and control; Treasury on bonds; the Panel Secretary on marks. The Help Desk only passes things on.
desks: {Registry: [late, price, control], Treasury: [bond], Panel Secretary: [mark], Help Desk: []}
say:
  late:
    - "The time shown for {firm} is when it opened an empty form. The bid itself came in on 22 May at 09:20, in a zone three hours behind UTC."
    - "What reached us on time from {firm} was a covering letter. The bid followed on the morning of 23 May."
    - "The upload from {firm} failed on the date shown. Its bid first reached us on 22 May at 15:10 UTC."
  ~late:
    - "The time shown for {firm} is when it opened an empty form. The bid itself came in on 22 May at 13:20, in a zone three hours ahead of UTC."
    - "On 23 May we had a courtesy paper copy from {firm}, of the bid that was already in."
  price:
    - "The sealed schedule from {firm} has poles at {price} each. We mistyped that one figure; its stated total was copied correctly."
    - "Our transcription of the pole price is wrong for {firm}, whose signed original reads {price}. Nothing else changes."
    - "We transposed a figure for {firm}. Its bid prices poles at {price}, and the rest, stated total included, is as we have it."
  ~price:
    - "After opening, {firm} offered to do poles at {price} each. Bids cannot be changed at that stage."
    - "The pole price of {price} that is going round for {firm} comes from last year's tender."
  control:
    - "The controller named by {firm} is a nominee, who votes every share as {person} directs."
    - "Since March, control of {firm} has lain with {person}; its form gives the previous owner."
    - "The filings show that {person} has held a controlling stake in {firm} since last year, whatever its form says."
  ~control:
    - "Control of {firm} lay with {person} until a complete sale three years ago."
    - "The controller of {firm} rents an office from {person}, who has no say in the business."
  bond:
    - "The bond of {firm} came as two equal cheques, and the bank honoured only one."
    - "We keyed the bond of {firm} twice over. What it really lodged is half the figure on file."
    - "The bank's guarantee for {firm} is for just half the sum that we recorded."
  ~bond:
    - "The bond of {firm} came as two equal cheques. One was slow, but both cleared before the close."
    - "Half of the bond of {firm} sat in the wrong one of our accounts for a week. All of it was lodged in time."
  mark:
    - "The portal lost the last submission by {assessor} for {firm}. The receipt shows {mark}, sent after everything in the export."
    - "With the portal down, {assessor} handed in a signed final mark of {mark} for {firm} on 27 May, duly accepted."
    - "The export misses the final mark from {assessor} for {firm}. It was {mark}, submitted on 27 May."
    - "A later submission by {assessor} on {firm} was stuck in the portal's queue. It is valid, it is the last, and it reads {mark}."
  ~mark:
    - "The {mark} pencilled by {assessor} against {firm} was a working note, never handed in."
    - "Over lunch, {assessor} said that {firm} perhaps deserved {mark}, but has left the marks as they are."
    - "{assessor} began changing the mark for {firm} to {mark}, and closed the window without submitting."
texts:
  proof:
    late: [the portal's upload log, the post room's book, the time-stamped receipt]
    price: [the sealed original, the scan of the price schedule]
    control: [the share register, the company filings, the shareholders' agreement]
    bond: [the bank statement, the paying-in slips]
    mark: [the assessor's receipt, the signed mark sheets, the portal's audit trail]
  shop_talk:
    - The sample lamps in the corridor are not for taking home. // Spoilsport.
    - The key to the tender cupboard is back on its hook.
    - Unsuccessful bidders keep ringing. Please put them through to the Help Desk.
