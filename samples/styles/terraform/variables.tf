variable "database" {
  default = "SHOP"
}

locals {
  warehouse = "ETL_WH"
}
