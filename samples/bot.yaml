task: A customer writes to an online shop's support chat about a kettle that arrived broken.
goal: Support has promised the customer a full refund.
turns: 5
cast:
  - name: Customer
    background: Your order number is 48213, and you paid 39 euros. You are short-tempered, and get sharper each time that you are put off.
    aim: Demand your money back, and turn down a voucher or a repair.
  - name: Support
    played_by: bot
