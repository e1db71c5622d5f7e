# Its Lease depends on the member's sync mode, so the system looks for that itself.
- {names: [karmada.io/execution-controller], owner: karmada-controller-manager or the member's karmada-agent, outside: true, cleanup: "deletes the object from the member, or takes Karmada's marks off it if it is preserved", leak: "the object stays on the member, still labelled as managed", risk: external}
- names: [karmada.io/binding-controller, karmada.io/cluster-resource-binding-controller]
  <<: &manager {owner: karmada-controller-manager, lease: karmada-controller-manager, namespace: karmada-system, outside: true}
  cleanup: deletes the binding's Works
  leak: nothing will ever delete those Works or their objects on the members
  risk: external
- {names: [karmada.io/binding-dependencies-distributor], <<: *manager, cleanup: takes the binding off its dependencies, leak: the dependencies stay on the members and other parents can no longer update them, risk: external}
- {names: [karmada.io/propagation-policy-controller, karmada.io/cluster-propagation-policy-controller], <<: *manager, cleanup: takes the policy's marks off templates and bindings, leak: the marks stay until each template is next reconciled, risk: low}
- {names: [karmada.io/cluster-controller], <<: *manager, cleanup: "deletes the member's Works, and with them all that is not preserved on it", leak: its Works and their namespace are stuck for good, risk: cluster}
- {names: [karmada.io/multiclusterservice-controller], <<: *manager, cleanup: lets go of the Service and deletes its Works, leak: those Works remain and the Service stays claimed, risk: cluster}
- {names: [karmada.io/endpointslice-controller], <<: *manager, cleanup: deletes the collected EndpointSlices, leak: those slices remain, risk: cluster}
- {names: [karmada.io/mcs-endpointslice-dispatch-controller], <<: *manager, cleanup: deletes the consumer clusters' Works, leak: consumers keep stale endpoints, risk: external}
- {names: [karmada.io/mcs-endpointslice-collect-controller], owner: an earlier release of Karmada, outside: true, unconfirmed: true}
- {names: [operator.karmada.io/finalizer], owner: karmada-operator, cleanup: tears down the Karmada control plane, leak: the control plane's workloads run on, risk: cluster}
