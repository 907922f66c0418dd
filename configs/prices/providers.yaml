# List prices in US dollars, beside the machine tables. docs/cost.md says what the tables' columns mean.
# Disks and storage are for a GiB and a month; everything else is for an hour.
aws:
  region: us-east-1
  source: >-
    Machines in us-east-1 on 2026-07-20, from aws/karpenter-provider-aws. Spot savings and reclaim rates of June 2025,
    from alexei-led/spotinfo. Three-year prices from Netflix-Skunkworks/service-capacity-modeling. Disks (gp3), EFS and
    the load balancer of July 2024, from infracost.
  spot_notice: 2m
  boot_disk: {price: 0.08}
  home_volume: {price: 0.08}
  shared_storage: {price: 0.30}
  load_balancer: {price: 0.0225}
gcp:
  region: us-central1
  source: >-
    Machines and disks (pd-balanced) on 2026-07-30, from Cyclenerd/google-cloud-pricing-cost-calculator. Custom machines
    and attached GPUs in us-central1 on 2026-06-23, from the Cluster Autoscaler. Filestore is Basic HDD. The load
    balancer's price is unverified.
  spot_notice: 30s
  boot_disk: &balanced
    price: 0.10
    regions: {
      africa-south1: 0.10979, asia-east1: 0.1, asia-east2: 0.11, asia-northeast1: 0.13, asia-northeast2: 0.13,
      asia-northeast3: 0.13, asia-south1: 0.12, asia-south2: 0.12, asia-southeast1: 0.11, asia-southeast2: 0.13,
      asia-southeast3: 0.105, australia-southeast1: 0.135, australia-southeast2: 0.135, europe-central2: 0.13,
      europe-north1: 0.11, europe-north2: 0.1, europe-southwest1: 0.12, europe-west1: 0.1, europe-west10: 0.154,
      europe-west12: 0.12, europe-west2: 0.12, europe-west3: 0.12, europe-west4: 0.11, europe-west6: 0.13,
      europe-west8: 0.116, europe-west9: 0.116, me-central1: 0.1215, me-central2: 0.16, me-west1: 0.11,
      northamerica-northeast1: 0.11, northamerica-northeast2: 0.11, northamerica-south1: 0.109,
      southamerica-east1: 0.15, southamerica-west1: 0.143, us-central1: 0.1, us-east1: 0.1, us-east4: 0.11,
      us-east5: 0.1, us-south1: 0.12, us-west1: 0.1, us-west2: 0.12, us-west3: 0.12, us-west4: 0.11}
  home_volume: *balanced
  shared_storage: {price: 0.20, least: 1024}
  load_balancer: {price: 0.025}
  attached_gpus: {t4: 0.35, p4: 0.60, p100: 1.46, v100: 2.48}  # on n1; the first is the default
  custom:  # a vCPU, a GiB, and the most GiB for each vCPU
    e2: [0.02289, 0.003067, 8]
    n1: [0.033174, 0.004446, 6.5]
    n2: [0.033174, 0.004446, 8]
    n2d: [0.028877, 0.00387, 8]
azure:
  region: eastus
  source: >-
    Machines on 2026-06-18, from Azure/karpenter-provider-azure, with Linux prices of 2026-05-20 where that table holds
    those for Windows. Disks (Premium SSD to boot, Standard SSD for homes) and Azure Files Premium of July 2024, from
    infracost. The load balancer's price is unverified.
  spot_notice: 30s
  boot_disk: {price: 0.15, least: 4, tiers: true}  # a size is rounded up to a power of two
  home_volume: {price: 0.075, least: 4, tiers: true}
  shared_storage: {price: 0.176, least: 100}
  load_balancer: {price: 0.025}
