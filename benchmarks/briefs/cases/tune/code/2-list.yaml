assistant: Developer
user: Shopkeeper
module: till.py
task: |-
  I need a Python module called till.py with three functions.
  1. basket_total(items) takes a list of (price, quantity) pairs and returns what they cost together. For example, basket_total([(2, 3), (5, 1)]) returns 11.
  2. format_pence(pence) turns a whole number of pence into text with a pound sign and two decimals, so format_pence(1250) gives "£12.50".
  3. coins_needed(amount) returns the smallest number of coins of 50, 20, 10, 5, 2 and 1 that add up to the amount. coins_needed(73) is 4.
hidden:
  basket_total: |
    assert basket_total([(4, 2), (1, 7), (10, 0)]) == 15
    assert basket_total([(2.5, 2)]) == 5
    assert basket_total([]) == 0
  format_pence: |
    assert format_pence(5) == "£0.05"
    assert format_pence(300) == "£3.00"
    assert format_pence(9999) == "£99.99"
  coins_needed: |
    assert coins_needed(0) == 0
    assert coins_needed(88) == 6
    assert coins_needed(140) == 4
