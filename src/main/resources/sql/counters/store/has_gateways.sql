-- One row: whether any gateway has a row. A gateway that stops with everything stored deletes its row.
SELECT EXISTS (SELECT FROM gateways)
