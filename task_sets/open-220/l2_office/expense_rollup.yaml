log: desks
desks: {总账组: [month, item], 预算组: [department]}
remit: 费用属于哪个月、哪个明细项目，由总账组认定；由哪个部门承担，由预算组认定。费用记在实际发生的月份。
say:
  month:
    - "{department}报在{month}的“{item}”里，有 {amount} {unit}是照着单据日期填的，事情发生在{to}。"
    - "{department}的“{item}”有 {amount} {unit}串了月：不是{month}的事，是{to}的。"
    - "{department}在{month}多报了 {amount} {unit}的“{item}”，这笔实际发生在{to}，应记到那个月。"
  ~month:
    - "{department}报在{month}的“{item}”里，有 {amount} {unit}的发票开在{to}，事情倒确实是所报那个月的。"
    - "{department}的“{item}”有 {amount} {unit}看着像{to}的事，其实就是{month}的。"
  item:
    - "{department}报在{month}的“{item}”里，有 {amount} {unit}翻开附件一看，买的是“{to}”。"
    - "{department}把一笔 {amount} {unit}的“{to}”填到“{item}”那一行去了，是{month}的。"
    - "{department}在{month}报的“{item}”里混进了 {amount} {unit}的“{to}”，应当挪过去。"
  ~item:
    - "{department}报在{month}的“{item}”里，有 {amount} {unit}的收款方也做“{to}”生意，这回买的不是那个。"
    - "{department}差点把{month}一笔 {amount} {unit}的“{item}”填成“{to}”，交表前自己改过来了。"
    - "有人问{department}在{month}报的“{item}”里那 {amount} {unit}算不算“{to}”，不算，原来的归类是对的。"
  department:
    - "{department}报在{month}的“{item}”里，有 {amount} {unit}只是代为经手，该由{to}出。"
    - "{to}用掉的 {amount} {unit}“{item}”，挂在了{department}的{month}账上，谁用谁担，要转走。"
    - "{department}记在{month}的那 {amount} {unit}的“{item}”是替{to}垫的，费用该归后者。"
  ~department:
    - "{department}报在{month}的“{item}”里，有 {amount} {unit}是请{to}代为经手的，用的还是自己。"
    - "{to}说明年再有{department}在{month}那种 {amount} {unit}的“{item}”，可以由他们出。"
texts:
  proof:
    month: [报销单后面的附件, 验收单, 经办人的行程和签收记录]
    item: [发票明细, 合同和验收单, 报销单后面的附件]
    department: [申请单上的签批, 实际使用人的名单, 两个部门的往来邮件]
  shop_talk:
    - 装订机修好了，攒着的凭证可以装了。 // 终于。
    - 三季度的报表模板我想统一一下，有想法的私下找我。
    - 凭证盒快用完了，我去申领。
