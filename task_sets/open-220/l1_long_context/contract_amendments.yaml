zh:
  prompt: |-
    下面是{buyer}（甲方）与{seller}（乙方）的设备供货合同及全部补充协议。有几份协议的签章页丢了，不知道当时盖没盖齐章；后来的协议提到某份协议，并不说明它盖齐了章。

    {document}

    结算审计摘录
    审计在全部协议之后进行，审计师见过完整的原件，结论都正确。每笔业务适用其起算日当天的期限，用时不超过期限即为按期。
    {findings}

    请考虑与全部材料相符的每一种盖章情形，只回复一个 JSON 对象：
    - sealed：以 {doubtful} 为键，必定盖齐了章的填 true，必定没盖齐的填 false，无法确定的填 null；
    - periods：以下列题号为键，值为 {{"days": [整数], "sources": ["编号"]}}。days 列出该期限在那一天所有可能的天数；sources 列出那一天所有可能直接规定该条款的项（主合同写条号，补充协议写项号，照方括号里的写法；被更正或改期的仍写原项号）。两个列表都不重复，顺序不限。
    {questions}
  general: 补充协议须双方盖章，否则全文无效，日后被更正或改期也不因此有效；有效的自所载生效日起适用。同一条款有多项规定在适用的，以生效日最晚者为准；该项期满或被撤销的，按其余仍在适用的规定确定。引用其他条款的期限，随被引用条款当日的内容变动。对先前补充协议的更正、撤销和改期，不论何时生效，均溯及既往，如同原文即是如此。
  clauses:
    交货期: "乙方收到订单后应在交货期内将设备运抵甲方仓库，运费和途中保险由乙方承担。"
    验收期: "甲方应在验收期内完成开箱检验，逾期未提出书面异议的，视为外观和数量合格。"
    付款期: "甲方收到合格发票后应在付款期内电汇货款，乙方变更账户须提前书面告知。"
    整改期: "设备不符合技术要求的，乙方应在整改期内修复，由此发生的差旅费不得另行收取。"
    换货期: "同一故障两次维修仍未排除的，乙方应在换货期内提供同型号新机并取回旧机。"
    索赔期: "一方因对方违约受到损失的，应在索赔期内提交损失清单和相应凭证。"
    备件供应期: "停产型号的易损件，乙方应在备件供应期内发出，价格不高于最近一次成交价。"
    对账期: "每季度结束后双方应在对账期内核对往来款项，有差异的以签收单为准。"
    退款期: "订单依约取消的，乙方应在退款期内返还预付款，不得以其他货款抵扣。"
    解约通知期: "任何一方提前解约，应按解约通知期预先通知对方，已下订单继续履行。"
    资料归还期: "合同终止后，双方应在资料归还期内交还图纸和样品，并删除电子副本。"
    协商期: "发生争议先行协商，协商期届满仍未解决的，任何一方可以申请仲裁。"
  say:
    recital:
      - "鉴于港口拥堵持续，乙方曾提出把{name}放宽到 {n} 天，甲方未予接受。"
      - "甲方新厂区投产后用量上升，双方回顾了{name}的执行情况，最慢的一次实际用了 {n} 天。"
      - "年度审计指出，同行业的{name}多在 {n} 天左右，该意见仅供参考。"
      - "乙方更换了生产基地，谈判初稿中{name}一度写作 {n} 天，该稿未被采用。"
      - "因汛期运输受阻，双方经办人多次通话，谈到过{name}能否按 {n} 天掌握，没有结论。"
      - "甲方财务系统升级，系统里{name}被误录为 {n} 天，已通知录入人员改正。"
      - "双方在季度例会上对合作表示满意，甲方另一份合同的{name}为 {n} 天，与本合同无关。"
    closing:
      - "本协议一式两份，未涉及的内容仍按原约定执行。"
      - "双方确认已充分理解上述内容，各自承担因此发生的费用。"
      - "经办人应将本协议抄送各自的仓储和财务部门。"
      - "本协议不构成任何一方对既有索赔的放弃。"
    contract: ["主合同（生效日 {day}）"]
    clause: ["{name}为{period}。{duty}"]
    amendment: ["补充协议 {paper}（生效日 {day}）"]
    agreed: [现约定：]
    numbered: ["{label}条的期限"]
    fixed: ["{n}天"]
    plus: ["{a}加{n}天"]
    longer: ["{a}与{b}中的较长者再加{n}天"]
    shorter: ["{a}与{b}中的较短者再加{n}天"]
    item: ["{name}改为{period}。", "主合同 {label} 条的期限调整为{period}。", "双方同意以{period}作为{name}。"]
    sunset: ["本项适用至 {day} 止。"]
    revoke: ["撤销 {label} 项。"]
    correct: ["{label} 项里写明的天数有误，该数字更正为 {n}，其余文字不变。"]
    postpone: ["补充协议 {paper} 中修改主合同的各项，生效日改为 {day}。"]
    sealed: [双方均已盖章。, 甲方已盖章，乙方当天下午补盖。]
    unsealed: [甲方已盖章，乙方始终未盖。, 乙方已盖章，甲方仅有经办人签收，未盖章。]
    doubtful: [（签章页缺失。）]
    exact: ["{day} 起算的一笔业务，{name}核定为 {n} 天。"]
    within: ["{day} 起算的一笔业务用了 {n} 天，未超过{name}。"]
    beyond: ["{day} 起算的一笔业务用了 {n} 天，超过了{name}。"]
en:
  prompt: |-
    This is the supply contract between {buyer} (Buyer) and {seller} (Seller), with every amendment. Some amendments have lost their seal page, so we do not know whether both parties sealed them. That a later amendment mentions one does not show that it was sealed.

    {document}

    From the closing audit
    The audit came after all the amendments. The auditor saw the complete originals, and every finding is right. A matter is governed by the period as it stood on the day when the matter began, and is in time if it took no more days than that.
    {findings}

    Consider every pattern of sealing that fits the whole file, and reply with one JSON object alone:
    - sealed: for each of {doubtful}, true if both parties must have sealed it, false if they cannot have, and null if the file does not settle it;
    - periods: for each key below, {{"days": [integers], "sources": ["labels"]}}. In days, list every length that the period may have had on that day. In sources, list every provision that may have directly set that clause on that day, labelled as in the square brackets; a corrected or redated item keeps its own label. Neither list has repeats, and order is free.
    {questions}
  general: An amendment is wholly void unless both parties sealed it, and no later correction or redating cures that. It applies from its effective date. Of the items applying to a clause, the one with the latest effective date governs; if it has expired or is revoked, the others decide. A period that refers to another clause follows that clause as it stands on the day. Corrections, revocations and redatings of earlier amendments are retroactive whatever their own date, as if the text had always read so.
  clauses:
    delivery period: "The Seller brings each order to the Buyer's depot within it, freight paid."
    inspection period: "Goods not challenged in writing within it are accepted as to count and finish."
    payment period: "The Buyer wires the price within it, counting from a valid invoice."
    repair period: "The Seller mends defective equipment within it and charges no travel."
    replacement period: "After two failed repairs, a new unit must arrive within it."
    claim period: "A party that suffers loss lists that loss, with evidence, within it."
    spares period: "Parts for retired models ship within it, at no more than the last price."
    reconciliation period: "The parties agree each quarter's accounts within it."
    refund period: "Deposits on cancelled orders are returned within it, with no set-off."
    notice period: "Either party may end the contract on this much notice; open orders stand."
    return period: "Drawings and samples go back within it once the contract ends."
    negotiation period: "Only when it has run may a dispute go to arbitration."
  say:
    recital:
      - "With the port congested, the Seller asked for the {name} to be {n} days, which the Buyer declined."
      - "An audit noted that the usual {name} in the trade is {n} days, for information only."
      - "An early draft, since dropped, put the {name} at {n} days."
      - "The Buyer's new finance system wrongly showed the {name} as {n} days; staff have been told."
    closing:
      - "All other terms stand."
      - "Each party bears its own costs."
      - "No existing claim is waived."
    contract: ["The contract, effective {day}"]
    clause: ["The {name} is {period}. {duty}"]
    amendment: ["Amendment {paper}, effective {day}"]
    agreed: ["It is agreed:"]
    numbered: ["period in {label}"]
    fixed: ["{n} days"]
    plus: ["the {a} plus {n} days"]
    longer: ["{n} days more than the longer of the {a} and the {b}"]
    shorter: ["{n} days more than the shorter of the {a} and the {b}"]
    item: ["The {name} becomes {period}.", "The period in {label} is changed to {period}."]
    sunset: [" This item expires on {day}."]
    revoke: ["Item {label} is revoked."]
    correct: ["The number of days written in {label} is corrected to {n}; the rest stands."]
    postpone: ["The items of {paper} that change the contract take effect on {day} instead."]
    sealed: [Sealed by both., Both seals affixed.]
    unsealed: [Sealed by the Buyer only., Sealed by the Seller; the Buyer merely signed for receipt.]
    doubtful: [(Seal page missing.)]
    exact: ["For a matter begun on {day}, the {name} was {n} days."]
    within: ["A matter begun on {day} took {n} days, which was within the {name}."]
    beyond: ["A matter begun on {day} took {n} days, which overran the {name}."]
