"""The guided method: a planner makes a checklist, and for each item the AI user instructs, the assistant
answers, code checks the facts and the AI user reviews."""
