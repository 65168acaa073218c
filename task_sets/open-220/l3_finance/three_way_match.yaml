log: deputy
zh:
  remits:
    采购经理，确定订单价格: [price, aside]
    仓库主管，确定收退货及库内事务: [more, less, moved]
  say:
    price:
      - "{po} 后来重新议过价，订单单价应按 {v} 算，系统里没改。"
      - "供应商说 {po} 谈定的是每件 {v}，不是订单上那个数，建议以此为订单价。"
      - "翻到 {po} 的补充协议，价格一栏写的是 {v}，申请照它改订单。"
      - "{po} 录单时拿错了报价，合同单价是 {v}，申请更正订单。"
    aside:
      - "{po} 的供应商想把下一张新订单的单价定为 {v}，本单不动。"
      - "建议把 {po} 这种货明年的预算单价定为 {v}。"
    more:
      - "{po} 另有 {v} 件是夜里送到的，已经上架，没人录收货，申请另补一笔收货。"
      - "盘点多出 {v} 件，查下来是 {po} 漏登的一车，应算已收。"
      - "{po} 的尾货 {v} 件是快递送来的，前台代收后入了库，收货记录里没有，申请加上。"
    less:
      - "{po} 有 {v} 件让司机原车带回去了，系统里还算在收货里，应扣掉。"
      - "{po} 的收货多录了，其中 {v} 件其实没到，申请冲减。"
      - "{po} 有 {v} 件验收不合格，已经退走，退货单没录，申请补录。"
    moved:
      - "{po} 有 {v} 件想退没退成，我们留用了，申请挪到二号库。"
      - "{po} 有 {v} 件外箱破了，货没问题，申请换箱。"
  texts:
    proof:
      price: [补充协议, 议价的往来邮件, 供应商的确认函]
      aside: [供应商的报价单, 近期的行情]
      more: [门卫的进车记录, 送货单, 盘点表]
      less: [司机签字的回单, 卸货监控, 盘点表]
      moved: [现场照片, 库位表]
    shop_talk:
      - 二号库的叉车在保养，卸货的等一等。 // 好，我让司机先去吃饭。
      - 发票扫描仪的驱动更新了，要重启一下。
      - 供应商送的台历放在门口，要的自取。
en:
  remits:
    purchasing manager, decides prices: [price, aside]
    stores manager, decides goods movements: [more, less, moved]
  say:
    price:
      - "{po} was renegotiated: the order's unit price should read {v}."
      - "The supplier says we shook hands on {v} apiece for {po}. Amend the order to that?"
      - "Found a signed variation to {po} that prices it at {v}. I ask that it replace ours."
      - "{po} was keyed from the wrong quote. The contract says {v} each, so may I correct the order?"
    aside:
      - "The supplier on {po} wants {v} apiece from the next order on, this one excepted."
      - "I suggest {v} as next year's budget price for the goods on {po}."
    more:
      - "Another {v} on {po} came in overnight and were shelved, but never keyed. Add them on top of the movements on file?"
      - "The count is {v} over, which traces to a load on {po} that nobody booked in."
      - "The last {v} of {po} came by courier and went into stock with no receipt. Please add one."
    less:
      - "The driver took {v} of {po} away again, yet the system still counts them as ours."
      - "Receipts on {po} are overstated: {v} of them never turned up. Take them off?"
      - "{v} of {po} failed inspection and have gone back, with no return keyed. Please enter one."
    moved:
      - "We thought of sending back {v} of {po} but kept them. Move them to store 2?"
      - "{v} of {po} came in crushed cartons, with the goods sound. May we repack?"
  texts:
    proof:
      price: [the signed variation, the emails with the supplier, the supplier's confirmation]
      aside: [the supplier's quote, recent market prices]
      more: [the gatehouse book, the delivery notes, the count sheets]
      less: [the driver's signed note, the dock camera, the count sheets]
      moved: [the photos, the bin list]
    shop_talk:
      - The forklift is being serviced, so unloading will be slow. // I will send the driver for a tea.
      - The invoice scanner needs a restart after its update.
      - Suppliers' calendars by the door for anyone who wants one.
