log: desks
desks: {物流部: [date], 商务部: [sku, unit]}
remit: 发货日期由物流部认定；发的是什么商品、按什么单位，由商务部认定。
say:
  date:
    - "{market}那笔 {amount} 的单，导出的是制单日，货到 {value} 才<离库|装车发走>。"
    - "{market}金额 {amount} 那一票，承运人从我们仓库提走是在 {value}，系统里的日子不对。"
    - "别按导出的日子算{market}的 {amount} 那单，出门条上盖的是 {value}。"
    - "{market}的 {amount} 那单日期录岔了，仓库真正发货是 {value}。"
  ~date:
    - "{market}那笔 {amount} 的单，客户<在内部系统里记的|采购计划上写的>是 {value}，跟我们哪天出库无关。"
    - "{market}金额 {amount} 那一票，运单初稿误打成 {value}，已照系统里的日子重打。"
    - "{market}的 {amount} 那单原计划 {value} 发，后来改了期，导出的就是实际发货日。"
  unit:
    - "{market}那笔 {amount} 的单，数字和钱都对，只是单位选错了，实际论{value}。"
    - "{market}金额 {amount} 那一票折出来的单价离谱，原因是数量本该按{value}读。"
    - "{market}的 {amount} 那单，装箱单上的数量和导出的一样，单位却是{value}，以装箱单为准。"
  ~unit:
    - "{market}那笔 {amount} 的单，客户希望下回改成论{value}报价。"
    - "{market}金额 {amount} 那一票，对方收货员误按{value}点数，重数后与导出一致。"
  sku:
    - "{market}那笔 {amount} 的单串了码，客户订的、收到的都是 {value}，数量、单位和金额不动。"
    - "{market}金额 {amount} 那一票，车上装的并非单上那款，而是 {value}，其余各栏没错。"
    - "{market}的 {amount} 那单下拉框选错了行，商品应是 {value}，别的不用改。"
  ~sku:
    - "{market}那笔 {amount} 的单，客户起初问的是 {value}，缺货才改订了单上那款。"
    - "{market}金额 {amount} 那一票，外面套的是 {value} 的旧纸箱，里头的货没错。"
texts:
  proof:
    date: [出门条存根, 承运人的提货记录, 月台的装车记录]
    unit: [客户的订单原件, 装箱单, 签收单]
    sku: [拣货单, 客户的收货照片, 装箱单]
  shop_talk:
    - 去年的发货单据搬到地下档案室了，要查的找我拿钥匙。 // 怪不得柜子空了。
    - 三季度的报价模板换新版了，旧的别再往外发。
    - 货代换了对接人，名片我贴在白板上。
