task: "The idea: a shop that lends tools to neighbours for 10 euros a month."
order: independent
turns: 3
cast:
  - name: Renter
    background: You live in a small flat, with no room for tools and little money.
    aim: Say how the idea would help you, and what you would need from it.
  - name: Investor
    background: You have lost money on three small businesses, and distrust hopeful figures.
    aim: Say why the idea may lose money.
  - name: Lawyer
    background: You handle claims for injury and damage.
    aim: Warn of what could go wrong, and who would be liable.
  - name: Councillor
    background: You want busy streets, less waste and neighbours who know each other.
    aim: Say what the town would gain from the idea.
