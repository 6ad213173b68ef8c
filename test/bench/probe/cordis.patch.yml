- insert:
    - id: bench-probe
      name: dsh-bench-probe
