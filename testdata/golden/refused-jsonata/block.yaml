QueryLanguage: JSONata
StartAt: Total
States:
  Total:
    Type: Succeed
    Output:
      block: |-
        {% (
          $prices := $states.input.items.price;
          $sum($prices) + * 2
        ) %}
      quoted: '{% ''it'' & ) %}'
      kept: |
        {% 1 %}
