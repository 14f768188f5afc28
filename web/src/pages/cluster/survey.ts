import { ApiError, type Schemas } from "cometmq";
import { api } from "../../lib/server";

export type SurveyedBroker = Omit<Schemas["ClusterBroker"], "brokerAddrs" | "cluster"> & {
  /** Its master's, unless that did not answer. */
  status?: Schemas["BrokerStatus"];
};

export interface Survey {
  brokers: SurveyedBroker[];
  /** Absent when a broker serves the page, since it knows only itself. */
  catalogBroker?: string;
}

export async function surveyCluster(signal: AbortSignal): Promise<Survey> {
  const { brokers, catalogBroker } = await listBrokers(signal);
  const survey = async (broker: SurveyedBroker): Promise<SurveyedBroker> => ({
    ...broker,
    status: broker.available ? await api.getBrokerStatus({ broker: broker.name, signal }).catch(() => undefined) : undefined,
  });
  return { catalogBroker, brokers: await Promise.all(brokers.map(survey)) };
}

async function listBrokers(signal: AbortSignal): Promise<Survey> {
  try {
    return await api.getCluster({ signal });
  } catch (error) {
    if (!(error instanceof ApiError && error.code === "PATH_NOT_FOUND")) throw error;
  }
  // This is the one route that names a broker without being told its name.
  const { brokers } = await api.getAccessStatus({ signal });
  return { brokers: await Promise.all(brokers.map(({ broker }) => describeBroker(broker, signal))) };
}

async function describeBroker(name: string, signal: AbortSignal): Promise<SurveyedBroker> {
  const { masterId, term, replicas } = await api.getReplicaSet({ broker: name, signal });
  return {
    name,
    term,
    available: masterId !== undefined,
    drained: false,
    replicas: replicas.map(({ id, address, role, progress }) => ({
      id,
      address,
      role,
      term,
      online: progress?.online ?? true,
      replicationLag: progress?.replicationLag ?? 0,
    })),
  };
}
