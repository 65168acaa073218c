log: deputy
zh:
  remits:
    运营主管，确定还款的金额、起息日和回单: [valued, fee, aside]
    信贷主管，确定罚息减免和征信: [waived, quiet]
  say:
    valued:
      - "{id} 那笔钱 {v} 就到了我行过渡户，是我们压了单，起息日应改到那天。"
      - "借款人拿出回单，{id} 在 {v} 已经付到，申请倒起息。"
      - "{id} 是 {v} 到的账，因为附言不全挂了几天，申请按到账日起息。"
    fee:
      - "{id} 里有 {v} 元是借款人付的评估费，不是还贷款的，应从这笔还款中拿掉。"
      - "{id} 入账后退给借款人 {v} 元，申请自始按扣除后的数算还款。"
      - "{id} 里夹着 {v} 元抵押登记费，是代收的，申请不计入还款。"
    aside:
      - "{id} 的汇款手续费 {v} 元是借款人另付给汇出行的，申请在回单上注明。"
    waived:
      - "{loan} 的借款人遭了水灾，申请 {start} 至 {v}（含首尾）不计提罚息。"
      - "{loan} 在 {start} 到 {v} 逾期是我行系统故障所致，这几天连头带尾不该算罚息。"
      - "{loan} 的账户被误冻结过，申请免掉 {start} 至 {v}（两头都算）的罚息。"
    quiet:
      - "{loan} 在 {start} 至 {v} 期间的逾期，申请不报征信，钱照收。"
  texts:
    proof:
      valued: [过渡户的流水, 借款人的回单, 清算报文]
      fee: [收付款凭证, 借款人的汇款附言]
      aside: [汇出行的收费单, 借款人的回单]
      waived: [借款人的申请材料, 事件经过的报告]
      quiet: [借款人的申请材料, 征信报送口径]
    shop_talk:
      - 贷后检查的车派好了，要用的找我。 // 给我留半天。
      - 信贷档案室换了密码锁。
      - 对账单的信封用完了，下午送来。
en:
  remits:
    head of operations, decides on receipts: [valued, fee, aside]
    head of credit, decides on concessions: [waived, quiet]
  say:
    valued:
      - "The money for {id} sat in our suspense account from {v}, so it should count from then."
      - "The borrower's slip shows {id} reaching us on {v}. Back-value it?"
      - "{id} arrived on {v} and waited days for a missing reference. I ask that it be valued on arrival."
    fee:
      - "{v} of {id} was a valuation fee and no repayment at all. Take it out?"
      - "We refunded {v} of {id}, and I ask that only the rest count, from the start."
      - "{id} includes {v} that we only collected for the land registry. Leave that part out of the repayment?"
    aside:
      - "The borrower paid its own bank {v} on top of {id} for the wire. Note that on the slip?"
    waived:
      - "{loan} was hit by floods. I ask that no penalty accrue from {start} to {v} inclusive."
      - "Our outage kept {loan} late from {start} through {v}. Those days should bear no penalty."
      - "The account of {loan} was frozen in error. Please waive its penalty for {start} to {v}, both days included."
    quiet:
      - "Could we keep {loan}'s arrears of {start} to {v} off the credit file, charges unchanged?"
      - "{loan} asks for no reminder letters about {start} to {v}. What it owes would not change."
  texts:
    proof:
      valued: [the suspense account, the borrower's slip, the clearing messages]
      fee: [the vouchers, the remittance advice]
      aside: [the sending bank's tariff, the borrower's slip]
      waived: [the borrower's letter, the incident report]
      quiet: [the borrower's letter, the reporting guidance]
    shop_talk:
      - The pool car is free for site visits. // I will take it for a morning.
      - The credit archive has a new keypad.
      - We are out of statement envelopes until this afternoon.
