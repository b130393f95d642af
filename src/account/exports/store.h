#pragma once

#include "account/exports/collector.h"
#include "account/exports/row.h"

// Each function stores one row of one kind of export, skipping unreadable cells. If the row's name, state or time is
// unreadable, it throws BadCell and stores nothing.
namespace dtplan::account {

// History after Reading::now is ignored, so that a past moment can be audited.
void store_task_run(const Row& row, const Reading& reading, Metadata& metadata);
void store_task(const Row& row, Metadata& metadata);
void store_stream(const Row& row, Metadata& metadata);

void store_dynamic_table(const Row& row, Time taken_at, Metadata& metadata);
void store_table_state(const Row& row, Time taken_at, Metadata& metadata);
void store_table_graph(const Row& row, Metadata& metadata);
void store_refresh(const Row& row, const Reading& reading, Metadata& metadata);

void store_warehouse(const Row& row, Metadata& metadata);
void store_metering(const Row& row, Metadata& metadata);
void store_table(const Row& row, Metadata& metadata);
void store_table_change(const Row& row, Metadata& metadata);

}  // namespace dtplan::account
